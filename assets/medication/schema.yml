objects:
  Drug:
    mentions: [DRUG]
    properties:
      name: {type: text}
      status: {type: category, values: [taken, paused, stopped], changes: true}
      dose: {type: text, from: [DOSE], parse: quantity, changes: true}

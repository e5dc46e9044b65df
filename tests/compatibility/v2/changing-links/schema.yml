objects:
  Person:
    mentions: [PERSON]
    properties:
      name: {type: text}
  Room:
    mentions: [ROOM]
    properties:
      name: {type: text}
links:
  is_in:
    source: [Person]
    target: [Room]
    max_targets: 1
    changes: true

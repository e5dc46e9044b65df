objects:
  Person:
    mentions: [PERSON]
    properties:
      name: {type: text}
  Item:
    mentions: [ITEM]
    properties:
      name: {type: text}
      value: {type: text, from: [MONEY]}
  Theft:
    event: true
    properties:
      status: {type: category, values: [alleged, proven]}
links:
  suspect: {source: Person, target: Theft}
  victim: {source: Person, target: Theft}
  stolen: {source: Item, target: Theft, max_targets: 1}

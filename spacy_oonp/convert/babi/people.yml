objects:
  Person:
    mentions: [PERSON]
    properties:
      name: {type: text}
  Location:
    mentions: [LOCATION]
    properties:
      name: {type: text}
links:
  person_in: {source: Person, target: Location, changes: true, max_targets: 1}

objects:
  Location:
    mentions: [LOCATION]
    properties:
      name: {type: text}
links:
  north_of: {source: Location, target: Location}
  south_of: {source: Location, target: Location}
  east_of: {source: Location, target: Location}
  west_of: {source: Location, target: Location}

test_categories:
  quick:
    test_levels: [0]
  full:
    test_levels: [0, 1, 2]

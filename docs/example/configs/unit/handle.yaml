---
handle:
  Unit_tinyCreate_Basic: *level_0
  Unit_tinyCreate_Managed:
    <<: *level_2
    requires: [managed_memory]
    only: [gfx942, gfx950]

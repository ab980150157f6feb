---
scale:
  Unit_tinyScale_Basic: *level_0
  Unit_tinyScale_Large:
    <<: *level_2
    tags: [slow]
    disabled:
      targets: [amd_windows, gfx11*]
      reason: "TINY-12: runs out of memory"

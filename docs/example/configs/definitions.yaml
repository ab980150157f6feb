---
definitions:
  level_0: &level_0
    level: 0
  level_2: &level_2
    level: 2

features:
  managed_memory: The device can share memory with the host

cmd_options:
  level_0:
    memory_sizes: [1K, 1M]
    iterations: 10
  level_2:
    memory_sizes: [1K, 1M, 1.5G]
    iterations: 1000

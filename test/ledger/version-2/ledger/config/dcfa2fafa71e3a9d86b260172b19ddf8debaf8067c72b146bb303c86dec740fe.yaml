owners:
  - { provider: openai, project: proj_a, team: search }
prices:
  - { provider: openai, model: fixture-model, input: 2, cache_read: 1, output: 10 }

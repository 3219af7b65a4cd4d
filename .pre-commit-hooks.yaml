# A verdict depends on several files, on config and on the date, so every hook
# always runs and finds its own files.
- id: boot-budget
  name: boot-budget
  description: Keep the files that an agent always loads within a budget.
  entry: boot-budget
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: memory-size
  name: memory-size
  description: Block a memory file that its agent would cut.
  entry: memory-size
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: rule-list-detector
  name: rule-list-detector
  description: Block a rule that is stored as a list of dated cases.
  entry: rule-list-detector
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: announcement-date-monitor
  name: announcement-date-monitor
  description: Block while an announcement date has arrived and no result is recorded.
  entry: announcement-date-monitor
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: context-hooks
  name: context-hooks
  description: Run all four checks in one process.
  entry: context-hooks check
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

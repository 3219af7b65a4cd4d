"""The four checks, in the order in which they run."""

from context_hooks.checks import announcement_date_monitor, boot_budget, memory_size, rule_list_detector

CHECKS = (boot_budget.CHECK, memory_size.CHECK, rule_list_detector.CHECK, announcement_date_monitor.CHECK)

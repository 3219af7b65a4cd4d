"""`context-hooks check`"""

from context_hooks.checks import announcement_date_monitor, boot_budget, memory_size, rule_list_detector
from context_hooks.cli import options, runner

CHECKS = (boot_budget.check, memory_size.check, rule_list_detector.check, announcement_date_monitor.check)

command = runner.checker("check", CHECKS, "Run all four hooks in one process.", options.LIMITS)

collect_ignore = ["my_paper", "examples"]

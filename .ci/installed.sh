#!/usr/bin/env bash
# Uses the installed package away from the checkout, as its users would. Run it in an empty folder.
set -euxo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)

python -c 'import verify; assert "site-packages" in verify.__file__, verify.__file__'
verify prove 'log(1+x) <= x' --where 'x > -1'
verify new my_paper
verify report my_paper
pytest -c /dev/null --rootdir . my_paper
test -s my_paper/reports/verification.md
verify report --out bundled "$@"
python "$checkout/.ci/same_verdicts.py" "$checkout/reports/verification.json" bundled/verification.json

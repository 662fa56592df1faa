#!/bin/sh
# Tags a release and builds the wheel.
set -eu
git tag "v$1"
python -m build --wheel

#!/bin/bash
# run.sh KNOCKON: tests the report's page in headless Chromium.
set -eu
cd "$(dirname "$0")"
if ! CHROMIUM=$(command -v chromium) || ! command -v node >/dev/null || [[ ! -d node_modules ]]; then
    echo "skipped: the report's page needs chromium, node and \`npm ci\` in tests/plugins/sinks/visualization/browser"
    [[ -z ${CI:-} ]] || exit 1
    exit 77
fi
KNOCKON=$1 CHROMIUM=$CHROMIUM exec node --test ./*.test.js

#!/bin/sh
# Run one cmocka program.  It succeeds even if it skipped a case, so that is turned into a skip here.
status=0
printed=$("$@" 2>&1) || status=$?
printf '%s\n' "$printed"
case $status:$printed in
0:*'[  SKIPPED ]'*) exit 77 ;;
esac
exit $status

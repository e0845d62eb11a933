#!/bin/sh
# `rankwire mpjrun`, for scripts that call $MPJ_HOME/bin/mpjrun.sh.
home=$(readlink -f "$0")
exec "${home%/bin/*}/bin/rankwire" mpjrun "$@"

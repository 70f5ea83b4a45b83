#!/bin/sh
# Writes the C table of base/shipped.h for the XML and C files among its arguments.
# Usage, in the folder of that table: embed.sh SOURCE_FOLDER FILE...
set -e
top=$1
shift
files=$(printf '%s\n' "$@" | grep -E '\.(xml|c)$' | LC_ALL=C sort)
echo '#include "base/shipped.h"'
number=0
for file in $files; do
    number=$((number + 1))
    echo "static const unsigned char file_${number}[] = {"
    echo "#embed \"$top/$file\" suffix(,)"
    echo '0 };'
done
echo 'const struct pm_shipped pm_shipped_files[] = {'
number=0
for file in $files; do
    number=$((number + 1))
    name=${file##*/}
    echo "{ \"${file%%/*}\", \"${name%.*}\", \"$file\","
    echo "  { (const char *)file_$number, sizeof file_$number - 1 } },"
done
echo '{} };'

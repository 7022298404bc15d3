#!/bin/sh
# Writes the C table of built-in systems: embed.sh SOURCE_DIR TOPIC/NAME.mech...
set -eu
cd "$1"
shift

echo '#include "core/system/catalogue.h"'
number=0
for file; do
    echo "static const unsigned char text${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done

echo 'const Builtin builtins[] = {'
number=0
for file; do
    topic=$(basename "$(dirname "$file")" | tr - ' ')
    echo "{\"$(basename "$file" .mech)\", \"$topic\", (const char *)text$number},"
    number=$((number + 1))
done
echo '};'
echo "const size_t builtin_count = $number;"

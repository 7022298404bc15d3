#!/bin/sh
# Writes the C table of built-in systems or lessons: embed.sh SOURCE_DIR KIND TOPIC/NAME.SUFFIX...
set -eu
cd "$1"
kind=$2
shift 2

echo '#include "core/system/catalogue.h"'
number=0
for file; do
    echo "static const unsigned char text${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done

echo "const Builtin ${kind}s[] = {"
number=0
for file; do
    topic=$(basename "$(dirname "$file")" | tr - ' ')
    echo "{\"$(basename "${file%.*}")\", \"$topic\", (const char *)text$number},"
    number=$((number + 1))
done
echo '};'
echo "const size_t ${kind}_count = $number;"

#!/bin/sh
# usage: roundtrip.sh COMPRESSOR INPUT LEVEL...
# Prints the packed and the unpacked bytes, so that both directions are compared.
set -eu
compressor=$1 input=$2
shift 2
for level; do
	"$compressor" "$level" <"$input" >packed
	cat packed
	"$compressor" -d <packed
done

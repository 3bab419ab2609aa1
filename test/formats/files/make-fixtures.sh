#!/usr/bin/env bash
# Makes fixtures/ again with the real tools: xz, lz4, zstd, pzstd, bzip2, bgzip, GNU tar, zip and Python.
set -euo pipefail
fixtures=$(cd "$(dirname "$0")" && pwd)/fixtures
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
rm -rf "$fixtures" && mkdir "$fixtures"

# The same lines as ROWS in support.ts.
for ((row = 0; row < 20000; row++)); do echo "row $((row % 100))"; done >rows
xz -c rows >"$fixtures/default.xz"
xz -9e -T2 --block-size=50000 -C crc32 -c rows >"$fixtures/blocks.xz"
xz -C sha256 -c rows >"$fixtures/sha256.xz"
xz --lzma2=dict=96MiB -c rows >"$fixtures/large-dictionary.xz"
lz4 -c rows >"$fixtures/default.lz4"
lz4 -B4 -BD -BX --content-size -c rows >"$fixtures/linked.lz4"
lz4 -l -c rows >"$fixtures/legacy.lz4"
zstd --long=31 -c <rows >"$fixtures/piped-long.zst"
pzstd -q -c rows >"$fixtures/pzstd.zst"
bzip2 -c rows >"$fixtures/default.bz2"
bgzip -c rows >"$fixtures/bgzip.bgz"

# The second copy of the noise is stored as a reference to the first, 150 MB before it.
python3 -c 'import random, sys; random.seed(1); noise = random.randbytes(4096)
sys.stdout.buffer.write(noise + bytes(150 << 20) + noise)' | zstd --long=28 -c >"$fixtures/far.zst"

# The same files as TREE in support.ts, and some that are hidden.
long=$(printf 'long%.0s' {1..30})
mkdir -p tree/{day=1,empty,__MACOSX,"$long"}
printf 'b1\nb2\n' >tree/b.txt
printf 'a\n' | gzip -n >tree/a.txt.gz
printf 'é\n' >tree/day=1/é.txt
printf 'deep\n' >"tree/$long/$long.txt"
: >tree/none.txt
printf 'hidden\n' | tee tree/__MACOSX/._b.txt >tree/.DS_Store
cp rows tree/rows.txt
pack() { tar --sort=name --owner=0 --group=0 --mtime=2020-01-01 "$@"; }
pack -C tree --format=gnu -czf "$fixtures/gnu.tar.gz" .
pack -C tree --format=pax -cJf "$fixtures/pax.txz" .
(cd tree && zip -qr "$fixtures/default.zip" . && zip -qr -fz -Z bzip2 "$fixtures/zip64-bzip2.zip" .)
(cd tree && zip -qr - . | cat >"$fixtures/piped.zip" && zip -q -P secret "$fixtures/encrypted.zip" b.txt)

mkdir links && cd links
echo old >a && ln a hard && ln -s a soft && ln -s missing broken && ln -s . folder && truncate -s 1M sparse
pack --sparse --format=pax -cf ../links.tar .
echo old >b && pack -cf ../appended.tar b && echo new >b && pack -rf ../appended.tar b
cd ..
for name in links appended; do gzip -nc $name.tar >"$fixtures/$name.tar.gz"; done

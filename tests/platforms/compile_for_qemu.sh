# Runs a cross compiler's command. A program that it links becomes a script that starts qemu.
set -e
"$@"
output=a.out previous=
for word; do
  case $word in -c | -E | -S | -shared | -fsyntax-only | --version) exit ;; esac
  if [ "$previous" = -o ]; then output=$word; fi
  previous=$word
done
mv "$output" "$output.elf"
printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu "$0.elf" "$@"\n' >"$output"
chmod +x "$output"

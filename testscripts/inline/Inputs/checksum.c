// The program behind checksum.ll. To make that again:
//   clang -O2 -gline-tables-only -fdebug-info-for-profiling -ffile-compilation-dir=. \
//     -Xclang -disable-llvm-passes -S -emit-llvm -o - checksum.c |
//     opt -S -passes='function(add-discriminators,lower-expect,simplifycfg,sroa,early-cse)' -o checksum.ll
void report(const char *what, unsigned value);

static unsigned rotate(unsigned x, int by) { return x << by | x >> (32 - by); }

unsigned mix(unsigned hash, unsigned char byte) { return rotate(hash ^ byte, 5) * 0x9E3779B1u; }

unsigned hash_bytes(const unsigned char *bytes, int length) {
  unsigned hash = 0;
  for (int i = 0; i < length; i++)
    hash = mix(hash, bytes[i]);
  return hash;
}

void complain(unsigned got, unsigned want) {
  report("got", got);
  report("want", want);
  report("differing bits", got ^ want);
  report("got, rotated", rotate(got, 8));
}

int verify(const unsigned char *bytes, int length, unsigned want) {
  unsigned got = hash_bytes(bytes, length);
  if (got == want)
    return 1;
  complain(got, want);
  return 0;
}

int verify_both(const unsigned char *a, const unsigned char *b, int length) {
  return verify(b, length, hash_bytes(a, length));
}

// The other half of index.cpp, so that a link has calls to inline across files.
#include <string>
#include <vector>

static unsigned mix(unsigned sum, unsigned char byte) { return (sum ^ byte) * 16777619u; }

unsigned checksum(const std::string &word) {
  unsigned sum = 2166136261u;
  for (char c : word)
    sum = mix(sum, c);
  return sum;
}

std::vector<std::string> split(const std::string &text, char mark) {
  std::vector<std::string> words(1);
  for (char c : text) {
    if (c == mark)
      words.emplace_back();
    else
      words.back() += c;
  }
  return words;
}

// Counts words, with enough of the standard library to give the inliner real work.
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

std::vector<std::string> split(const std::string &text, char mark);
unsigned checksum(const std::string &word);

namespace {
struct Entry {
  std::string word;
  int count;
  bool operator<(const Entry &other) const {
    return count != other.count ? count > other.count : word < other.word;
  }
};

std::vector<Entry> rank(const std::vector<std::string> &words) {
  std::map<std::string, int> counts;
  for (const auto &word : words)
    ++counts[word];
  std::vector<Entry> entries;
  for (const auto &[word, count] : counts)
    entries.push_back({word, count});
  std::sort(entries.begin(), entries.end());
  return entries;
}
} // namespace

int main(int argc, char **argv) {
  for (const Entry &entry : rank(split(argc > 1 ? argv[1] : "a b a", ' ')))
    std::printf("%s %d %u\n", entry.word.c_str(), entry.count, checksum(entry.word));
}

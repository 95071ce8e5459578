#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace ksched::snapshot {

// Renames text word by word, leaving the punctuation. So a name that is built from others, such as a claim's from its
// pod's, stays built from them. Pseudonyms sort as their words do, so nodes and pods keep their order.
// Short numbers stay, as they may be ordinals or be compared.
class Pseudonyms {
 public:
  // The words of `text` stand for themselves wherever they occur.
  void keep(std::string_view text);
  // Long numbers get numbers as their pseudonyms, in the same order by value, for where something compares them.
  void keepOrderOfNumbers() { ordersNumbers_ = true; }

  // Until assign(), this only notes the words. All text must pass through before, and again after.
  std::string rename(std::string_view text);
  std::string renameAllBut(std::string_view text, bool (*staysHere)(std::string_view word));
  void assign();

 private:
  bool stays(std::string_view word) const;
  void assignNumbers();

  std::set<std::string, std::less<>> kept_;
  std::map<std::string, std::string, std::less<>> words_;
  bool ordersNumbers_ = false;
};

}  // namespace ksched::snapshot

#include <string>
#include <string_view>

#include "base/input_error.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/source.h"
#include "evidence/wording.h"
#include "fuzz/fuzz.h"
#include "live/kubectl.h"
#include "load/input_files.h"
#include "load/support_archives.h"
#include "page/kubectl_flags.h"
#include "page/page.h"

// The small readers of names, paths, addresses, shell lines and UTF-16.
void ksched::fuzz::checkInput(std::string_view input) {
  const std::string shown = printable(input);
  require(doc::isUtf8(shown) && shown.find('\033') == std::string::npos, "an escape reaches the terminal");
  require(Text(input).width() <= 2 * shown.size(), "it is wider than its bytes can be");
  require(!quoting(input).empty(), "a quotation is empty");

  const std::string line = "kubectl get " + shellWord(input);
  require(withKubectlFlags(line, "--context a") == "kubectl --context a get " + shellWord(input),
          "a quoted word was taken for a command");
  require(live::withoutUserInfo(input).size() <= input.size(), "an address grew");

  if (load::isDocumentName(input)) load::provesCollector(input, load::placeOf(input));

  const std::string wide = concat("\xff\xfe", input);
  const auto packed = doc::openText(wide, "input");
  std::string narrow(2 * wide.size(), '\0');
  try {
    narrow.resize(doc::fromUtf16(*packed)->read(narrow.data(), narrow.size()));
  } catch (const InputError&) {
    return;
  }
  require(doc::isUtf8(narrow), "UTF-16 became something else than UTF-8");
}

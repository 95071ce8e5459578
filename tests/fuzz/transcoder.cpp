#include "doc/transcoder.h"

#include "doc/json_text.h"
#include "doc/parse.h"
#include "doc/printed_yaml.h"
#include "doc/reader.h"
#include "doc/text_writer.h"
#include "fuzz/fuzz.h"

// YAML is refused, or becomes valid JSON whose value reads back from what we write, in either format.
void ksched::fuzz::checkInput(std::string_view input) {
  const Origin start{Symbol("input"), 1};
  std::string yaml(input), json;
  doc::repairUtf8(yaml);
  std::string quick;
  const bool printed = doc::transcodePrinted(yaml, quick);
  try {
    doc::transcode(yaml, start, json);
  } catch (const InputError& error) {
    return require(!printed, concat("the short cut takes what libyaml refuses: ", error.what()));
  }
  require(!printed || quick == json, concat("the short cut gives ", quick, "\nand libyaml ", json));
  doc::Reader in;
  in.open(json, start);
  while (!in.atEnd()) {
    const doc::Tree document = in.tree();
    if (!document.isObject()) continue;
    for (const doc::Format format : {doc::Format::CompactJson, doc::Format::Yaml}) {
      const std::string written = toString(document, format);
      require(doc::parseOneText(written) == document, concat("this reads back as another value:\n", written));
    }
  }
}

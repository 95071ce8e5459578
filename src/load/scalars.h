#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "api/count_or_percent.h"
#include "api/quantity.h"
#include "base/symbol.h"
#include "base/time.h"
#include "doc/reader.h"
#include "doc/writer.h"

// The types that are one JSON scalar.
namespace ksched::load {

void readScalar(doc::Reader& in, bool& value);
void readScalar(doc::Reader& in, std::int32_t& value);
void readScalar(doc::Reader& in, std::int64_t& value);
void readScalar(doc::Reader& in, std::string& value);
void readScalar(doc::Reader& in, Symbol& value);
void readScalar(doc::Reader& in, Time& value);
void readScalar(doc::Reader& in, api::Quantity& value);

void readScalar(doc::Reader& in, api::CountOrPercent& value);

void writeScalar(doc::Writer& out, api::CountOrPercent value);
void writeScalar(doc::Writer& out, bool value);
void writeScalar(doc::Writer& out, std::int32_t value);
void writeScalar(doc::Writer& out, std::int64_t value);
void writeScalar(doc::Writer& out, const std::string& value);
void writeScalar(doc::Writer& out, Symbol value);
void writeScalar(doc::Writer& out, Time value);
void writeScalar(doc::Writer& out, const api::Quantity& value);

// The index among `names` of the string at the cursor.
std::size_t readOneOf(doc::Reader& in, std::span<const std::string_view> names);

}  // namespace ksched::load

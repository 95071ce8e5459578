#include "api/event.h"
#include "load/kind_of.h"

namespace ksched::load {

namespace {

void readReporter(Decoder& from, api::Event& event) {
  Symbol name;
  readValue(from, name);
  if (!name.empty()) event.source = name;
}

}  // namespace

Fields<api::Event::Reference> fieldsOf(Of<api::Event::Reference>) {
  using T = api::Event::Reference;
  return {{"kind", &T::kind}, {"namespace", &T::ns}, {"name", &T::name}, {"uid", &T::uid}};
}

Fields<api::Event> fieldsOf(Of<api::Event>) {
  using T = api::Event;
  return Fields<T>{
      {"involvedObject", &T::involvedObject},
      Field<T>("regarding", &T::involvedObject).alias(),
      {"reason", &T::reason},
      {"source.component", &T::source},
      {"reportingComponent", readReporter},
      {"reportingController", readReporter},
      {"message", &T::message},
      Field<T>("note", &T::message).alias(),
      {"eventTime", &T::eventTime},
      {"lastTimestamp", &T::lastTimestamp},
      Field<T>("deprecatedLastTimestamp", &T::lastTimestamp).alias(),
      {"series.lastObservedTime", &T::lastObservedTime},
  }
      .afterRead([](Decoder& /*from*/, T& event) {
        if (!event.isKept()) event.message = std::string();
      });
}

Kinds eventKinds() {
  return {kindOf<api::Event>(
      {.otherGroups = {"events.k8s.io"},
       .ifMalformed = IfMalformed::Warn,
       .fieldSelector =  // A field selector has no "or", so it leaves out the commonest of the others.
       "reason!=Scheduled,reason!=Pulling,reason!=Pulled,reason!=Created,reason!=Started,reason!=Killing,"
       "reason!=SuccessfulCreate,reason!=SuccessfulDelete,reason!=Unhealthy,reason!=BackOff"})};
}

}  // namespace ksched::load

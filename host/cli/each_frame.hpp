#pragma once

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/progress.hpp"
#include "host/io/source.hpp"

namespace tagalong::cli {

// Writes the text that `describe` makes of each capture, with progress, then calls `finish` and
// commits. A live source cannot be read again, so what it gave is kept however it ends.
template <class Describe, class Finish = void (*)()>
void write_each_frame(
    Source& source, Output& output, const std::string& label, Describe describe,
    Finish finish = [] {}) {
  const auto complete = [&] {
    output.flush();
    finish();
    output.commit();
  };
  try {
    Progress progress(label, source.length());
    while (const std::optional<Capture> capture = source.next()) {
      output.write(describe(*capture));
      if (source.live()) output.flush();
      progress.advance("frames");
    }
  } catch (const Error&) {
    if (source.live()) complete();
    throw;
  }
  complete();
}

}  // namespace tagalong::cli

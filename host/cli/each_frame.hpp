#pragma once

#include "host/io/files.hpp"
#include "host/io/progress.hpp"
#include "host/io/source.hpp"

namespace tagalong::cli {

// Writes the text that `describe` makes of each capture, with progress, and at once if it is live.
template <class Describe>
void write_each_frame(Source& source, Output& output, const std::string& label, Describe describe) {
  Progress progress(label, source.length());
  while (const std::optional<Capture> capture = source.next()) {
    output.write(describe(*capture));
    if (source.live()) output.flush();
    progress.advance("frames");
  }
}

}  // namespace tagalong::cli

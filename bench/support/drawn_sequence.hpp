#pragma once

#include <filesystem>

namespace tagalong::bench {

// Writes the drawn walk in OTB's layout (img/ and groundtruth_rect.txt), with a labels.csv as well.
void draw_sequence(const std::filesystem::path& folder, int frames);

}  // namespace tagalong::bench

#include "host/learn/pose/experiment_sets.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "host/io/error.hpp"

namespace tagalong::learn {
namespace {

bool is_among(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

std::vector<std::string> all_but_the_main_room(const std::vector<PoseRecord>& records) {
  std::vector<std::string> rooms = distinct(records, &PoseRecord::room);
  rooms.erase(std::ranges::max_element(rooms, {}, [&](const std::string& room) {
    return std::ranges::count(records, room, &PoseRecord::room);
  }));
  return rooms;
}

// Counted from the last, so that two subjects are enough.
std::vector<std::string> every_third_subject(const std::vector<PoseRecord>& records) {
  const std::vector<std::string> subjects = distinct(records, &PoseRecord::subject);
  std::vector<std::string> chosen;
  for (ptrdiff_t i = std::ssize(subjects) - 1; i > 0; i -= 3) chosen.push_back(subjects[i]);
  return chosen;
}

}  // namespace

ExperimentSets divide_for_experiment(const PoseSet& frames, PoseSelection test) {
  std::vector<PoseRecord> records = records_of(frames);
  for (const PoseRecord& record : records) {
    if (record.subject.empty() || record.room.empty()) {
      throw Error("{}: the experiment needs the subject and the room of every frame", record.place);
    }
  }
  PoseSelection{test.subjects, {}}.check(records);
  PoseSelection{{}, test.rooms}.check(records);
  if (test.rooms.empty()) test.rooms = all_but_the_main_room(records);
  std::erase_if(records,
                [&](const PoseRecord& record) { return is_among(test.rooms, record.room); });
  if (test.subjects.empty()) test.subjects = every_third_subject(records);

  ExperimentSets sets;
  for (const PoseFrame& frame : frames) {
    if (is_among(test.rooms, frame.record.room)) {
      sets.new_rooms.push_back(frame);
    } else {
      (is_among(test.subjects, frame.record.subject) ? sets.new_people : sets.training)
          .push_back(frame);
    }
  }
  if (sets.training.empty()) throw Error("the test subjects and rooms leave nothing to train on");
  if (sets.new_rooms.empty()) throw Error("the experiment needs frames from a second room");
  if (sets.new_people.empty()) {
    throw Error("the experiment needs a subject in the training room to keep for testing");
  }
  return sets;
}

std::string describe_frames(const PoseSet& frames) {
  const std::vector<PoseRecord> records = records_of(frames);
  return fmt::format("{} frames of {} in {}", frames.size(),
                     fmt::join(distinct(records, &PoseRecord::subject), ", "),
                     fmt::join(distinct(records, &PoseRecord::room), ", "));
}

}  // namespace tagalong::learn

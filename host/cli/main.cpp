#include "host/cli/command.hpp"

namespace {
const tagalong::cli::Command eval("eval", "Score a detector, trackers or pose models");
}

int main(int argc, char** argv) {
  return tagalong::cli::run_program("tagalong", "Person following for palm-sized drones", argc,
                                    argv);
}

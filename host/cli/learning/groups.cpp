#include "host/cli/command.hpp"
#include "host/cli/learning_commands.hpp"

namespace tagalong::cli {
namespace {

const Command train(kTrain.name, kTrain.summary);
const Command experiment(kExperiment.name, kExperiment.summary);

}  // namespace
}  // namespace tagalong::cli

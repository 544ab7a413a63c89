#include <nlohmann/json.hpp>

#include "host/io/images.hpp"
#include "host/sim/flight.hpp"
#include "python/bindings/binding.hpp"

namespace tagalong::python {
namespace {

using Path = std::filesystem::path;

Assets held_out(const OptionalPath& bodies, const OptionalPath& backgrounds) {
  return Assets(Share::kHeldOut, bodies.value_or(""), backgrounds.value_or(""));
}

class BoundSimulation {
 public:
  BoundSimulation(const Path& scenario, uint64_t seed, const OptionalPath& bodies,
                  const OptionalPath& backgrounds)
      : assets_(held_out(bodies, backgrounds)),
        simulation_(load_scenario(scenario), assets_, seed) {
    simulation_.camera().set_stereo(false);
  }

  template <class Action>
  auto with(Action action) {
    const Working working(mutex_);
    return action(simulation_);
  }

 private:
  Assets assets_;
  Simulation simulation_;
  std::mutex mutex_;
};

// A property or method without arguments.
template <class Action>
auto locked(Action action) {
  return [action](BoundSimulation& self) { return self.with(action); };
}

void step(BoundSimulation& self, const FlightCommand& command, double seconds) {
  constexpr double kLongest = 3600;
  if (!math::within(seconds, 0.0, kLongest)) throw Error("a step must be 0 to {} s", kLongest);
  if (!std::isfinite(command.forward + command.left + command.up + command.yaw_rate)) {
    throw Error("a command must be finite");
  }
  self.with([&](Simulation& simulation) { simulation.step(command, seconds); });
}

std::optional<GreyArray> capture(BoundSimulation& self) {
  const cv::Mat picture = self.with([](Simulation& simulation) {
    return simulation.delivers_frame() ? copy_of(simulation.capture().frame.image) : cv::Mat();
  });
  return picture.empty() ? std::nullopt : std::optional(array_of(picture));
}

std::vector<std::optional<Triple>> heads(Simulation& simulation) {
  std::vector<std::optional<Triple>> all(simulation.people().size());
  for (size_t i = 0; i < all.size(); ++i) {
    if (simulation.people()[i].state().present) all[i] = tuple_of(simulation.world().head(i));
  }
  return all;
}

nb::typed<nb::dict, nb::str, nb::any> simulate(const Path& scenario,
                                               const std::optional<std::string>& tracker,
                                               const OptionalPath& model, uint64_t seed,
                                               const OptionalPath& bodies,
                                               const OptionalPath& backgrounds) {
  const std::string scores = [&] {
    const nb::gil_scoped_release released;
    return fly(load_scenario(scenario), held_out(bodies, backgrounds), seed,
               {.perceiver = perceiver_choice(tracker, model)})
        .json()
        .dump();
  }();
  return nb::cast<nb::dict>(nb::module_::import_("json").attr("loads")(scores));
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<BoundSimulation>(module, "Simulation",
                              "A scenario's drone, people and camera, for your own loop to fly.")
      .def(nb::init<const Path&, uint64_t, const OptionalPath&, const OptionalPath&>(),
           "scenario"_a, nb::kw_only(), "seed"_a = 1, "bodies"_a = nb::none(),
           "backgrounds"_a = nb::none())
      .def("step", step, "command"_a, "seconds"_a)
      .def("capture", capture, "What the camera sees now, or None if the frame is lost.")
      .def("odometry", locked([](Simulation& it) { return it.odometry(); }),
           "What the autopilot reports now, errors included.")
      .def_prop_ro("time", locked([](Simulation& it) { return it.time(); }))
      .def_prop_ro("duration", locked([](Simulation& it) { return it.scenario().duration; }))
      .def_prop_ro("camera", locked([](Simulation& it) { return it.scenario().camera.model; }),
                   "The preset to give a Follower.")
      .def_prop_ro("drone",
                   locked([](Simulation& it) { return tuple_of(it.viewpoint().position); }),
                   "Its true place in the room.")
      .def_prop_ro("heads", locked(heads), "Each person's true place; None while they are away.")
      .def_prop_ro("nearest_person", locked([](Simulation& it) { return it.nearest_person(); }),
                   "m, level.");
  module.def("simulate", simulate, "scenario"_a, "tracker"_a = nb::none(), nb::kw_only(),
             "model"_a = nb::none(), "seed"_a = 1, "bodies"_a = nb::none(),
             "backgrounds"_a = nb::none(), "Flies it as `tagalong sim` does. Returns the scores.");
  module.def(
      "scenarios",
      [] {
        std::vector<std::string> names;
        for (const BuiltInScenario& scenario : built_in_scenarios()) {
          names.emplace_back(scenario.name);
        }
        return names;
      },
      "The names of the built-in ones.");
}

}  // namespace tagalong::python

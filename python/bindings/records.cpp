#include <fmt/format.h>

#include "core/follow/follower.hpp"
#include "python/bindings/binding.hpp"

namespace tagalong::python {
namespace {

Vector3 vector_of(const std::optional<Triple>& numbers) {
  const auto [x, y, z] = numbers.value_or(Triple());
  return {x, y, z};
}

template <class T>
std::optional<T> only_if(bool known, T value) {
  return known ? std::optional(value) : std::nullopt;
}

// Gives a class a repr() of these attributes.
template <class Record>
void show(nb::class_<Record>& record, std::vector<const char*> names) {
  record.def("__repr__", [names = std::move(names)](nb::pointer_and_handle<Record> self) {
    std::string fields;
    for (const char* name : names) {
      fields += fmt::format(", {}={}", name, nb::repr(self.h.attr(name)).c_str());
    }
    return fmt::format("{}({})", nb::str(self.h.type().attr("__name__")).c_str(), fields.substr(2));
  });
}

void bind_command(nb::module_& module) {
  nb::class_<FlightCommand> command(module, "Command",
                                    "m/s forward, left and up, and rad/s to the left.");
  command
      .def(nb::init<float, float, float, float>(), "forward"_a = 0, "left"_a = 0, "up"_a = 0,
           "yaw_rate"_a = 0)
      .def_ro("forward", &FlightCommand::forward)
      .def_ro("left", &FlightCommand::left)
      .def_ro("up", &FlightCommand::up)
      .def_ro("yaw_rate", &FlightCommand::yaw_rate);
  show(command, {"forward", "left", "up", "yaw_rate"});
}

void bind_state(nb::module_& module) {
  using State = const DroneState&;
  nb::class_<DroneState> state(
      module, "State",
      "What the autopilot knows. Roll is right side down, pitch nose down and yaw to the left. "
      "Position and velocity are in a level frame with z = 0 on the floor.");
  state
      .def(
          "__init__",
          [](DroneState* self, double time, float roll, float pitch, float yaw,
             const std::optional<Triple>& position, const std::optional<Triple>& velocity,
             std::optional<float> battery) {
            new (self) DroneState{microseconds(time),  {roll, pitch, yaw},   position.has_value(),
                                  vector_of(position), velocity.has_value(), vector_of(velocity),
                                  battery.value_or(-1)};
          },
          "time"_a, "roll"_a, "pitch"_a, "yaw"_a, nb::kw_only(), "position"_a = nb::none(),
          "velocity"_a = nb::none(), "battery"_a = nb::none())
      .def_prop_ro("time", [](State self) { return static_cast<double>(self.time_us) / 1e6; })
      .def_prop_ro("roll", [](State self) { return self.attitude.roll; })
      .def_prop_ro("pitch", [](State self) { return self.attitude.pitch; })
      .def_prop_ro("yaw", [](State self) { return self.attitude.yaw; })
      .def_prop_ro("position",
                   [](State self) { return only_if(self.has_position, tuple_of(self.position)); })
      .def_prop_ro("velocity",
                   [](State self) { return only_if(self.has_velocity, tuple_of(self.velocity)); })
      .def_prop_ro(
          "battery", [](State self) { return only_if(self.battery >= 0, self.battery); },
          "The share of a full charge.");
  show(state, {"time", "roll", "pitch", "yaw", "position", "velocity", "battery"});
}

void bind_sighting(nb::module_& module) {
  using Seen = const Sighting&;
  nb::class_<Sighting> sighting(module, "Sighting", "What one frame says about the person.");
  sighting.def_ro("found", &Sighting::found)
      .def_ro("confidence", &Sighting::confidence)
      .def_prop_ro("box", [](Seen self) { return only_if(self.found, tuple_of(self.box)); })
      .def_prop_ro(
          "position", [](Seen self) { return only_if(self.found, tuple_of(self.position)); },
          "m from the camera to the head: forward, left and up.")
      .def_prop_ro(
          "facing", [](Seen self) { return only_if(self.found && self.has_facing, self.facing); },
          "rad; 0 faces back along x, and positive is turned to the image's right.");
  show(sighting, {"found", "confidence", "box", "position", "facing"});
}

void bind_guidance(nb::module_& module) {
  using Advice = const Guidance&;
  nb::class_<Guidance> guidance(module, "Guidance", "What to fly, and why, in the log's words.");
  guidance.def_ro("command", &Guidance::command)
      .def_ro("engaged", &Guidance::engaged)
      .def_prop_ro("state", [](Advice self) { return name_of(self.state); })
      .def_prop_ro("reason", [](Advice self) { return name_of(self.reason); })
      .def_prop_ro(
          "request", [](Advice self) { return name_of(self.request); },
          "What it asks of the pilot when it cannot go on.");
  show(guidance, {"state", "command", "reason", "request", "engaged"});
}

}  // namespace

void bind_records(nb::module_& module) {
  bind_command(module);
  bind_state(module);
  bind_sighting(module);
  bind_guidance(module);
}

}  // namespace tagalong::python

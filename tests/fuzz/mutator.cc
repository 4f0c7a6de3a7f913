#include "tests/fuzz/mutator.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "vorhalt/limits.h"
#include "vorhalt/v1/batch.pb.h"

namespace vorhalt::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using Parts = std::vector<Message*>;

// NOLINTNEXTLINE(misc-no-recursion): no message of the contract holds its own kind.
void Collect(Message& message, Parts& parts) {
  parts.push_back(&message);
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE) continue;
    if (!field->is_repeated()) {
      Collect(*reflection.MutableMessage(&message, field), parts);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      Collect(*reflection.MutableRepeatedMessage(&message, field, i), parts);
    }
  }
}

// The message and all that it holds, each before its own parts.
Parts PartsOf(Message& message) {
  Parts parts;
  Collect(message, parts);
  return parts;
}

template <typename T>
const T& AnyOf(Random& random, const std::vector<T>& choices) {
  return choices[random.Integer(0, static_cast<int>(choices.size()) - 1)];
}

// Null where there is none.
Message* AnyOfKind(Random& random, Parts parts, const google::protobuf::Descriptor* kind) {
  std::erase_if(parts, [&](const Message* part) { return part->GetDescriptor() != kind; });
  return parts.empty() ? nullptr : AnyOf(random, parts);
}

class Mutator {
 public:
  Mutator(Random& random, Message& request) : random_(random), parts_(PartsOf(request)) {}

  void ChangeOneField() {
    std::vector<std::pair<Message*, const FieldDescriptor*>> slots;
    for (Message* part : parts_) {
      for (int i = 0; i < part->GetDescriptor()->field_count(); ++i) {
        const FieldDescriptor* field = part->GetDescriptor()->field(i);
        slots.emplace_back(part, field);
        if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE && !field->is_repeated()) {
          figures_.push_back(part->GetReflection()->GetDouble(*part, field));
        }
      }
    }
    const auto [part, field] = AnyOf(random_, slots);
    if (random_.Chance(0.06)) {
      part->GetReflection()->ClearField(part, field);
    } else {
      Change(*part, field);
    }
  }

 private:
  double Boundary() {
    using Limits = std::numeric_limits<double>;
    if (random_.Chance(0.03)) {
      return random_.OneOf({Limits::quiet_NaN(), Limits::infinity(), Limits::max()});
    }
    if (random_.Chance(0.3)) {
      return random_.OneOf({0.0, Limits::denorm_min(), Limits::min(), 1e-200, 1e-160, 1e-150,
                            1e-100, 1e-75, 1e-30, 1e-16});
    }
    return random_.OneOf({kMaxLength, kMaxSpeed, kMinMuzzleSpeed, kMaxCharge, kMinTime, kMaxTime,
                          kMaxDragPerMass, kMaxDamping, kMinTurnRate, 1.0, 45.0, 90.0, 180.0, 360.0,
                          1.0 / 60, 120.0, 400.0, 500.0});
  }

  double Figure(double old) {
    const double sign = random_.Chance(old < 0 ? 0.8 : 0.2) ? -1 : 1;
    switch (random_.Integer(0, 9)) {
      case 0:
      case 1:
        return sign * Boundary();
      case 2:
        return sign * random_.LogUniform(1e-12, 1e12);
      case 3:
        return figures_.empty() ? -old : sign * AnyOf(random_, figures_);
      case 4:
        return old * (1 + random_.Sign() * random_.LogUniform(1e-16, 0.1));
      case 5:
        return old * random_.LogUniform(0.01, 100);
      case 6:
        return sign * random_.Integer(0, 12);
      default:
        return sign * random_.LogUniform(1e-3, 200);
    }
  }

  int Count() {
    if (random_.Chance(0.9)) return random_.Integer(-1, 6);
    return random_.OneOf({kMaxStepsPerFrame, kMaxStepsPerFrame + 1, 200, kMaxSamples, kMaxHeights,
                          std::numeric_limits<int>::max(), std::numeric_limits<int>::min()});
  }

  // NOLINTNEXTLINE(misc-no-recursion): as Collect.
  void Fill(Message& fresh) {
    const auto* kind = fresh.GetDescriptor();
    const Message* like = AnyOfKind(random_, parts_, kind);
    if (like != nullptr && like != &fresh && random_.Chance(0.6)) {
      fresh.CopyFrom(*like);
      return;
    }
    for (int i = 0; i < kind->field_count(); ++i) {
      if (random_.Chance(kind->field_count() > 6 ? 0.2 : 0.7)) Change(fresh, kind->field(i));
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): as Collect.
  void Change(Message& part, const FieldDescriptor* field) {
    const auto& reflection = *part.GetReflection();
    if (field->is_repeated()) {
      ChangeList(part, field);
      return;
    }
    if (auto* reference = dynamic_cast<v1::LevelReference*>(&part)) return ChangeLevel(*reference);
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_DOUBLE:
        reflection.SetDouble(&part, field, Figure(reflection.GetDouble(part, field)));
        break;
      case FieldDescriptor::CPPTYPE_INT32:
        reflection.SetInt32(&part, field, Count());
        break;
      case FieldDescriptor::CPPTYPE_INT64:
        reflection.SetInt64(&part, field, Count());
        break;
      case FieldDescriptor::CPPTYPE_BOOL:
        reflection.SetBool(&part, field, !reflection.GetBool(part, field));
        break;
      case FieldDescriptor::CPPTYPE_ENUM:
        reflection.SetEnumValue(&part, field,
                                random_.Integer(0, field->enum_type()->value_count()));
        break;
      case FieldDescriptor::CPPTYPE_MESSAGE: {
        // Filled apart, since to set a field may free one of `parts_`.
        std::unique_ptr<Message> fresh(reflection.GetMessage(part, field).New());
        Fill(*fresh);
        reflection.SetAllocatedMessage(&part, fresh.release(), field);
        break;
      }
      default:
        break;
    }
  }

  // Changes the level that the bytes hold, which starts as one wall.
  // NOLINTNEXTLINE(misc-no-recursion): a level holds no other level.
  void ChangeLevel(v1::LevelReference& reference) {
    v1::Level level;
    if (!level.ParseFromString(reference.data()) || level.meshes().empty()) {
      v1::Mesh& wall = *level.add_meshes();
      for (const float figure : {5, -9, -9, 5, -9, 9, 5, 9, 0}) wall.add_vertices(figure);
      for (const unsigned index : {0, 1, 2}) wall.add_triangles(index);
    }
    if (random_.Chance(0.7)) Mutator(random_, level).ChangeOneField();
    reference.set_data(level.SerializeAsString());
  }

  // NOLINTNEXTLINE(misc-no-recursion): as Collect.
  void ChangeList(Message& part, const FieldDescriptor* field) {
    const auto& reflection = *part.GetReflection();
    const int size = reflection.FieldSize(part, field);
    const int index = random_.Integer(0, std::max(size - 1, 0));
    const bool figures = field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE;
    if (size > 0 && random_.Chance(figures ? 0.1 : 0.4)) {
      reflection.SwapElements(&part, field, index, size - 1);
      reflection.RemoveLast(&part, field);
    } else if (figures && size > 0 && random_.Chance(0.8)) {
      reflection.SetRepeatedDouble(&part, field, index,
                                   Figure(reflection.GetRepeatedDouble(part, field, index)));
    } else if (figures) {
      // Now and then more rows than one SIMD block holds.
      for (int more = random_.Chance(0.02) ? 200 : 4; more > 0; --more) {
        reflection.AddDouble(&part, field, Figure(1));
      }
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_FLOAT) {
      for (int more = 3; more > 0; --more) {
        reflection.AddFloat(&part, field, static_cast<float>(std::clamp(Figure(1), -1e38, 1e38)));
      }
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT32) {
      for (int more = 3; more > 0; --more)
        reflection.AddUInt32(&part, field, random_.Integer(0, 3));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT32) {
      reflection.AddInt32(&part, field, Count());
    } else {
      Fill(*reflection.AddMessage(&part, field));
    }
  }

  Random& random_;
  Parts parts_;
  std::vector<double> figures_;
};

// Cuts a column that is not empty to `size`, or repeats its start.
template <typename Column>
void Fit(Column* column, int size) {
  for (int i = 0; !column->empty() && column->size() < size; ++i) {
    const auto again = column->Get(i);
    column->Add(again);
  }
  if (column->size() > size) column->Truncate(size);
}

void MendGroup(v1::ShotGroup& group, bool planar) {
  const int rows = group.target_positions_size() / 3;
  for (auto* column : {group.mutable_shooter_positions(), group.mutable_shooter_velocities(),
                       group.mutable_target_positions(), group.mutable_target_velocities(),
                       group.mutable_target_accelerations(), group.mutable_target_turns(),
                       group.mutable_shooter_accelerations(), group.mutable_hull_turns(),
                       group.mutable_mount_offsets()}) {
    Fit(column, 3 * rows);
    for (int z = 2; planar && z < column->size(); z += 3) column->Set(z, 0);
  }
  Fit(group.mutable_charges(), rows);
  Fit(group.mutable_target_paths(), rows);
  Fit(group.mutable_fire_delays(), rows);
  Fit(group.mutable_shooter_own_obstacles(), rows);
  Fit(group.mutable_target_own_obstacles(), rows);
  Fit(group.mutable_hull_orientations(), 4 * rows);
  Fit(group.mutable_present_aims(), 2 * rows);
}

void MendRotation(v1::Quaternion& q, bool planar) {
  const double x = planar ? 0 : q.x();
  const double y = planar ? 0 : q.y();
  const double length = std::hypot(std::hypot(x, y), q.z(), q.w());
  q.set_x(length > 0 ? x / length : 0);
  q.set_y(length > 0 ? y / length : 0);
  q.set_z(length > 0 ? q.z() / length : 0);
  q.set_w(length > 0 ? q.w() / length : 1);
}

// Makes the figures positive and rising, but for ties.
void MendOrder(google::protobuf::RepeatedField<double>* figures) {
  for (double& figure : *figures) figure = std::isnan(figure) ? 1 : std::abs(figure);
  std::sort(figures->begin(), figures->end());
}

void MendAir(v1::World& world) {
  const auto height = [](const v1::AirLayer& layer) {
    return std::isnan(layer.height()) ? 0 : layer.height();
  };
  std::sort(world.mutable_air()->begin(), world.mutable_air()->end(),
            [&](const v1::AirLayer& a, const v1::AirLayer& b) { return height(a) < height(b); });
}

// From 0 to 1.
double AsShare(double figure) { return std::min(std::abs(figure), 1 / std::abs(figure)); }

void MendBounce(v1::Bounce& bounce) {
  bounce.set_restitution(AsShare(bounce.restitution()));
  if (bounce.model() != v1::BOUNCE_MODEL_RIGID_BALL)
    bounce.set_friction(AsShare(bounce.friction()));
}

void Mend(Message& request) {
  const Parts parts = PartsOf(request);
  bool planar = false;
  std::vector<v1::World*> worlds;
  for (Message* part : parts) {
    if (auto* world = dynamic_cast<v1::World*>(part)) {
      planar = planar || world->planar();
      worlds.push_back(world);
    }
  }
  for (Message* part : parts) {
    if (auto* vector = dynamic_cast<v1::Vec3*>(part)) {
      if (planar && (vector->x() != 0 || vector->y() != 0)) vector->set_z(0);
    } else if (auto* rotation = dynamic_cast<v1::Quaternion*>(part)) {
      MendRotation(*rotation, planar);
    } else if (auto* projectile = dynamic_cast<v1::Projectile*>(part)) {
      if (projectile->mass() == 0 && projectile->drag_factor() != 0) projectile->set_mass(1);
    } else if (auto* field = dynamic_cast<v1::Obstacle::HeightField*>(part)) {
      const int columns = std::clamp(field->columns(), 2, 200);
      Fit(field->mutable_heights(), std::max(field->heights_size() / columns, 1) * columns);
    } else if (auto* path = dynamic_cast<v1::TimedPath*>(part)) {
      MendOrder(path->mutable_times());
      Fit(path->mutable_positions(), 3 * path->times_size());
      Fit(path->mutable_accelerations(), 3 * path->times_size());
    } else if (auto* group = dynamic_cast<v1::ShotGroup*>(part)) {
      MendGroup(*group, planar);
    } else if (auto* curve = dynamic_cast<v1::DragCurve*>(part)) {
      MendOrder(curve->mutable_airspeeds());
      if (curve->factors().empty()) curve->add_factors(1);
      Fit(curve->mutable_factors(), curve->airspeeds_size());
    } else if (auto* bounce = dynamic_cast<v1::Bounce*>(part)) {
      MendBounce(*bounce);
    }
  }
  // Last, since it moves the layers' winds, which are among the parts.
  for (v1::World* world : worlds) MendAir(*world);
}

}  // namespace

void Mutate(Random& random, Message& request) {
  do {
    Mutator(random, request).ChangeOneField();
  } while (random.Chance(0.3));
  if (random.Chance(0.95)) Mend(request);
}

void Cross(Random& random, const Message& donor, Message& request) {
  const std::unique_ptr<Message> spare(donor.New());
  spare->CopyFrom(donor);
  Message* from = AnyOf(random, PartsOf(*spare));
  Message* to = AnyOfKind(random, PartsOf(request), from->GetDescriptor());
  std::vector<const FieldDescriptor*> fields;
  from->GetReflection()->ListFields(*from, &fields);
  if (to == nullptr || fields.empty()) return;
  to->GetReflection()->SwapFields(to, from, {AnyOf(random, fields)});
  Mend(request);
}

}  // namespace vorhalt::test

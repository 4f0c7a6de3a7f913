#include "client/cli/batch_row.h"

#include <absl/strings/str_cat.h>

#include <vector>

namespace vorhalt::cli {
namespace {

absl::Status CheckIndex(const char* flag, int index, int count, const char* holder) {
  if (index >= 0 && index < count) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      flag, " is ", index, "; it must be from 0 and below the ", count, " that ", holder, " has"));
}

// Takes one row's figures out of a group's columns, and clears each column that it has read.
class RowTaker {
 public:
  RowTaker(int row, int rows) : row_(row), rows_(rows) {}

  // None if the column is empty, or does not have `width` figures for each row.
  template <typename T>
  std::vector<T> Take(google::protobuf::RepeatedField<T>* column, int width) const {
    if (column->size() != width * rows_) return {};
    std::vector<T> figures(column->begin() + width * row_, column->begin() + width * (row_ + 1));
    column->Clear();
    return figures;
  }

  // For a message whose fields are the row's figures in turn.
  void Fill(google::protobuf::RepeatedField<double>* column,
            google::protobuf::Message* message) const {
    const google::protobuf::Descriptor& type = *message->GetDescriptor();
    int field = 0;
    for (const double figure : Take(column, type.field_count())) {
      message->GetReflection()->SetDouble(message, type.field(field++), figure);
    }
  }

 private:
  const int row_;
  const int rows_;
};

// The columns that only some groups have. A field without one stays unset, since a server of an
// earlier release would refuse it.
void TakeTurnsAndMount(const RowTaker& taker, v1::ShotGroup& group,
                       v1::SolveInterceptRequest& request) {
  v1::Shooter& shooter = *request.mutable_shooter();
  if (!group.shooter_accelerations().empty()) {
    taker.Fill(group.mutable_shooter_accelerations(), shooter.mutable_acceleration());
  }
  if (!group.hull_turns().empty()) {
    taker.Fill(group.mutable_hull_turns(), shooter.mutable_hull_degrees_per_second());
  }
  if (!group.mount_offsets().empty()) {
    taker.Fill(group.mutable_mount_offsets(), shooter.mutable_mount_offset());
  }
  if (!group.target_turns().empty()) {
    taker.Fill(group.mutable_target_turns(),
               request.mutable_target()->mutable_turn_degrees_per_second());
  }
}

// Moves what holds for every target of the group into this one.
void TakeKindOfTarget(v1::ShotGroup& group, v1::Target& target) {
  target.set_radius(group.target_radius());
  if (group.has_target_standing_height())
    target.set_standing_height(group.target_standing_height());
  *target.mutable_aim_points() = group.target_aim_points();
  target.set_any_part(group.target_any_part());
  group.clear_target_radius();
  group.clear_target_standing_height();
  group.clear_target_aim_points();
  group.clear_target_any_part();
}

}  // namespace

absl::StatusOr<v1::SolveInterceptRequest> RowAsRequest(const v1::SolveInterceptBatchRequest& batch,
                                                       int group_index, int row) {
  absl::Status status = CheckIndex("--group", group_index, batch.groups_size(), "the batch");
  if (!status.ok()) return status;
  v1::ShotGroup group = batch.groups(group_index);
  const int rows = group.target_positions_size() / 3;
  status = CheckIndex("--row", row, rows, "the group");
  if (!status.ok()) return status;

  v1::SolveInterceptRequest request;
  *request.mutable_world() = group.has_world() ? group.world() : batch.world();
  v1::Weapon* weapon = request.mutable_weapon();
  v1::Shooter* shooter = request.mutable_shooter();
  v1::Target* target = request.mutable_target();
  *weapon = group.weapon();
  request.set_selection(group.selection());
  TakeKindOfTarget(group, *target);

  const RowTaker taker(row, rows);
  taker.Fill(group.mutable_shooter_positions(), shooter->mutable_position());
  taker.Fill(group.mutable_shooter_velocities(), shooter->mutable_velocity());
  taker.Fill(group.mutable_target_positions(), target->mutable_position());
  taker.Fill(group.mutable_target_velocities(), target->mutable_velocity());
  taker.Fill(group.mutable_target_accelerations(), target->mutable_acceleration());
  if (!group.hull_orientations().empty()) {
    taker.Fill(group.mutable_hull_orientations(), shooter->mutable_hull_orientation());
  }
  if (!group.present_aims().empty()) {
    taker.Fill(group.mutable_present_aims(), shooter->mutable_present_aim());
  }
  for (const double charge : taker.Take(group.mutable_charges(), 1)) weapon->set_charge(charge);
  for (const double delay : taker.Take(group.mutable_fire_delays(), 1))
    weapon->set_fire_delay(delay);
  for (const int own : taker.Take(group.mutable_shooter_own_obstacles(), 1)) {
    if (own != -1) shooter->set_own_obstacle(own);
  }
  for (const int own : taker.Take(group.mutable_target_own_obstacles(), 1)) {
    if (own != -1) target->set_own_obstacle(own);
  }
  TakeTurnsAndMount(taker, group, request);
  for (const int path : taker.Take(group.mutable_target_paths(), 1)) {
    if (path == -1) continue;
    status = CheckIndex("the row's entry in target_paths", path, batch.paths_size(), "the batch");
    if (!status.ok()) return status;
    *target->mutable_path() = batch.paths(path);
  }

  // Whatever is left would be missing from the request, which would then be another shot.
  group.clear_world();
  group.clear_weapon();
  group.clear_selection();
  group.clear_include_launch_state();
  group.clear_include_details();
  std::vector<const google::protobuf::FieldDescriptor*> left;
  v1::ShotGroup::GetReflection()->ListFields(group, &left);
  if (left.empty()) return request;
  return absl::InvalidArgumentError(
      absl::StrCat("cannot take a row out of groups[", group_index, "].", left.front()->name(),
                   "; a column must be empty or have figures for all ", rows, " rows"));
}

}  // namespace vorhalt::cli

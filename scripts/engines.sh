#!/usr/bin/env bash
# Fires aims and fits logs in every real engine, Godot's two among them. Flags go to GoogleTest.
set -euo pipefail
source scripts/install.sh
source scripts/build.sh

# Debian 12 has only Godot 3. So Godot 4 and its libraries, down to the C library, are unpacked from
# Debian's unstable suite into a folder, with an apt state of their own. The system stays as it is.
unpack_godot() {
  local dir=$1 mirror package
  # shellcheck disable=SC2016  # $(REPO_URI) is apt's, not the shell's.
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$') ||
    die "apt knows no Debian mirror; set VORHALT_GODOT to a Godot of 4.4 or later"
  echo "Unpacking Godot into $dir"
  rm -rf "$dir"
  mkdir -p "$dir"/apt/{lists/partial,cache/archives/partial}
  touch "$dir/apt/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" \
    >"$dir/apt/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$dir/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State=$dir/apt" -o "Dir::State::status=$dir/apt/status" -o "Dir::Cache=$dir/apt/cache")
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends godot
  for package in "$dir"/apt/cache/archives/*.deb; do dpkg-deb -x "$package" "$dir/root"; done
  rm -rf "$dir/apt"

  cat >"$dir/godot" <<'END'
#!/usr/bin/env bash
usr=$(dirname "$0")/root/usr
lib=$usr/lib/$(uname -m)-linux-gnu
exec "$lib"/ld-linux-*.so.? --library-path "$lib:$lib/pulseaudio" "$usr/bin/godot" "$@"
END
  chmod +x "$dir/godot"
}

need_lists build test
need_node_engines
if [[ -z ${VORHALT_GODOT:-} ]]; then
  export VORHALT_GODOT=$TOOLS/godot/godot
  [[ -x $VORHALT_GODOT ]] || unpack_godot "$TOOLS/godot"
fi
echo "Godot $("$VORHALT_GODOT" --headless --version)"

configure release -DVORHALT_BUILD_TESTS=ON
cmake --build build/release -j "$JOBS" --target engines_test fit_test
build/release/tests/bin/engines_test --gtest_brief=1 "$@"
build/release/tests/bin/fit_test --gtest_brief=1 --gtest_filter='Engines/*' "$@"

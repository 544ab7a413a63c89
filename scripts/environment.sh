# ensure_environment SPEC PREFIX: creates a conda environment when it is missing or out of date.
ensure_environment() {
  local spec=$1 prefix=$2 manager
  cmp -s "$spec" "$prefix/.spec" && return
  if ! manager=$(type -P micromamba || type -P mamba || type -P conda); then
    echo "Tagalong installs its compiler and libraries with micromamba, mamba or conda, and found none." >&2
    echo "Get one at https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
    exit 1
  fi
  echo "Installing $(basename "$spec") into $prefix" >&2
  if [ -d "$prefix/conda-meta" ]; then
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env update --quiet --prefix "$prefix" --file "$spec" >&2
  else
    "$manager" env create --quiet --yes --prefix "$prefix" --file "$spec" >&2
  fi
  cp "$spec" "$prefix/.spec"
}

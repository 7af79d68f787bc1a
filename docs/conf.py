"""Settings of the site that `make docs` builds."""

import logging
import sys
from pathlib import Path

import rocplots

sys.path.insert(0, str(Path(__file__).parent))
logging.getLogger("fontTools").setLevel(logging.WARNING)  # it narrates each PDF that is saved

project = "rocplots"
release = rocplots.__version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_gallery.gen_gallery",
]
html_theme = "furo"
html_title = "rocplots"
html_show_copyright = False
html_static_path = ["static"]
html_css_files = ["gallery.css"]
default_role = "py:obj"
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_member_order = "bysource"
# Types in the docstrings are prose, and not names to link.
napoleon_use_param = napoleon_use_rtype = False
napoleon_custom_sections = [("Attributes", "params_style")]
toc_object_entries_show_parents = "hide"

sphinx_gallery_conf = {
    "examples_dirs": "../gallery",
    "gallery_dirs": "auto_gallery",
    "backreferences_dir": "auto_gallery/backreferences",
    "filename_pattern": r"\.py$",  # the default would silently skip every script
    "image_scrapers": ("site_hooks.scrape",),
    "minigallery_sort_order": "site_hooks.listed_order",
    "abort_on_example_error": True,
    "download_all_examples": False,
    "write_computation_times": False,
    "min_reported_time": 3600,
    "show_signature": False,
    "thumbnail_size": (760, 680),
}

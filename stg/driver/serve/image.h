// The RpLoaderImage of a program or library: what loaded code needs in order to refer to it.
//
// The image's description is a JSON object:
//
//   key       identifies the precompiled code that the image was linked with
//   modules   the interface of each source module, by the module's path
//   main      the name of the module on the command line
//   prelude   whether that module imports the Prelude
#pragma once

#include "stg/driver/graph.h"

// If the build has a loader, checks and adjusts its other options.
bool rp_prepare_loader_build(RpGraph *graph, GError **error);

// `objects` are the paths of the build's own objects and of the archives of its packages. Returns
// the paths of objects that replace them, and that include the image.
GPtrArray *rp_add_loader_image(RpGraph *graph, const GPtrArray *objects, GError **error);

bool rp_make_image_key(const RpBuild *build, RpKey *key, GError **error);

// Appends the options that give `reprise serve` the same modules as `options`.
void rp_add_search_options(GPtrArray *argv, const RpCommandOptions *options);

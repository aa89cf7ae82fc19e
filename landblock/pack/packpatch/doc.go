// Package packpatch makes and applies patches, which turn one version of a pack into the next.
//
// A patch costs about what changed. [DiffFiles] and [ApplyFile] work on paths, and [Diff] and [Apply] on anything that can be
// read at an offset. The result has the same bytes as the pack that the patch was made from, or there is an error.
// docs/shipping.md describes the format.
package packpatch

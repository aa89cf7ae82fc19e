package collision

// CopiedForView takes a view, and returns how many columns that copied.
func CopiedForView(r *Root) int {
	_, copied := r.view()
	return copied
}

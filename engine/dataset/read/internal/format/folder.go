package format

// folderFormats are tried in order on a folder. Any other holds pictures.
var folderFormats []reader

// ReadFolder is [Read] for an input that names a folder.
func ReadFolder(in *Input, to Sink) error {
	return readAs(folderFormats, readPictureFolder, in, to)
}

mod anchors;
mod links;

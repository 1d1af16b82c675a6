"""From a photo, scan or drawing to an image that a judge can use."""

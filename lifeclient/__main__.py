from lifeclient.cli import main

raise SystemExit(main())

from pocket_coffea.parameters import defaults


def customise(base, paths, record_path):
    parameters = defaults.merge_parameters_from_files(base, *paths, update=True)
    defaults.dump_parameters(parameters, record_path, overwrite=True)
    return parameters
